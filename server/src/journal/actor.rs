//! The task that owns a state machine. It takes one input at a time, commits what that leads to,
//! carries out the effects, and only then shows the result.

use std::{
    ops::ControlFlow,
    panic::AssertUnwindSafe,
    pin::{Pin, pin},
    time::{Duration, Instant},
};

use futures::FutureExt;
use parlor_protocol::Error;
use tokio::time::{Sleep, sleep};

use super::{Driver, StateMachine};

type Alarm<A> = <<A as Actor>::Machine as StateMachine>::Alarm;
type Effect<A> = <<A as Actor>::Machine as StateMachine>::Effect;

/// What surrounds a running state machine: its inputs, and those who follow it.
pub(crate) trait Actor: Send {
    type Machine: StateMachine;
    type Input: Send;

    fn driver(&mut self) -> &mut Driver<Self::Machine>;

    /// `None` ends the task. It must lose nothing when it is cancelled.
    fn next_input(&mut self) -> impl Future<Output = Option<Self::Input>> + Send;

    fn receive(&mut self, input: Self::Input) -> impl Future<Output = ()> + Send;

    /// The machine's own, unless the actor holds one back.
    fn next_alarm(&mut self) -> Option<(Instant, Alarm<Self>)> {
        self.driver().next_alarm()
    }

    /// The machine's own, unless the actor holds it back.
    fn next_effect(&mut self) -> Option<Effect<Self>> {
        self.driver().machine.next_effect()
    }

    /// `Break` ends the task.
    fn ring(&mut self, alarm: Alarm<Self>) -> impl Future<Output = ControlFlow<()>> + Send;

    /// After an error it is tried again later.
    fn carry_out(&mut self, effect: Effect<Self>)
    -> impl Future<Output = Result<(), Error>> + Send;

    /// Shows followers what has changed, and says when to be called again at the latest.
    fn publish(&mut self) -> impl Future<Output = Option<Instant>> + Send;
}

/// After a panic, the machine is rebuilt from its journal and keeps its followers. If the journal
/// turns out to be damaged, the task ends.
#[expect(clippy::manual_async_fn, reason = "an `async fn` would hold space for the actor twice")]
pub(crate) fn run(mut actor: impl Actor) -> impl Future<Output = ()> {
    async move {
        let (mut timer, mut armed_for) = (pin!(sleep(Duration::ZERO)), None);
        loop {
            match AssertUnwindSafe(step(&mut actor, timer.as_mut(), &mut armed_for))
                .catch_unwind()
                .await
            {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => return,
                Err(_) => {
                    tracing::error!("it panicked, and is rebuilt from its journal");
                    actor.driver().mark_for_reload();
                }
            }
        }
    }
}

/// The work is boxed, so that a task which waits holds no space for it.
async fn step(
    actor: &mut impl Actor,
    mut timer: Pin<&mut Sleep>,
    armed_for: &mut Option<Instant>,
) -> ControlFlow<()> {
    while !actor.driver().is_paused()
        && let Some(effect) = actor.next_effect()
    {
        if Box::pin(actor.carry_out(effect)).await.is_err() {
            actor.driver().retry_later();
        }
    }
    actor.driver().update_date();
    let publish_at = actor.publish().await;
    let alarm_at = actor.next_alarm().map(|(at, _)| at);
    let driver = actor.driver();
    if driver.is_damaged {
        return ControlFlow::Break(());
    }
    let wake_at = [publish_at, alarm_at, driver.paused_until].into_iter().flatten().min();
    // A timer that is early does no harm, and most inputs only put a deadline off.
    if let Some(at) =
        wake_at.filter(|&at| timer.is_elapsed() || armed_for.is_none_or(|armed| at < armed))
    {
        *armed_for = Some(at);
        timer.as_mut().reset(driver.context.uptime.timer_for(at));
    }
    tokio::select! {
        input = actor.next_input() => match input {
            Some(input) => Box::pin(actor.receive(input)).await,
            None => return ControlFlow::Break(()),
        },
        () = timer, if wake_at.is_some() => return Box::pin(wake(actor)).await,
    }
    ControlFlow::Continue(())
}

async fn wake(actor: &mut impl Actor) -> ControlFlow<()> {
    let driver = actor.driver();
    if driver.paused_until.is_some_and(|until| until <= driver.now()) {
        driver.try_to_resume().await;
        // Effects that the pause held back come before any alarm.
        return ControlFlow::Continue(());
    }
    let now = driver.now();
    match actor.next_alarm() {
        Some((at, alarm)) if at <= now => actor.ring(alarm).await,
        _ => ControlFlow::Continue(()),
    }
}
