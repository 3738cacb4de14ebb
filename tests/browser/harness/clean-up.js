// Undoes what a test set up, newest first, so that pages close before their server does.

const stacks = new WeakMap();

/** Unlike with `test.after`, a step that fails does not keep the others from running. */
export function cleanUp(test, step) {
  if (!stacks.has(test)) {
    stacks.set(test, []);
    test.after(async () => {
      const errors = [];
      for (const step of stacks.get(test)) {
        try {
          await step();
        } catch (error) {
          errors.push(error);
        }
      }
      if (errors.length) throw errors[0];
    });
  }
  stacks.get(test).unshift(step);
}
