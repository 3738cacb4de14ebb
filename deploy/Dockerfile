# From the repository's root: docker build -f deploy/Dockerfile -t parlor .

FROM rust:1-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package parlor-server

FROM debian:bookworm-slim
RUN useradd --uid 10001 --no-create-home parlor && install -d -o parlor -m 700 /data
COPY --from=build /src/target/release/parlor-server /usr/local/bin/
USER 10001
ENV PARLOR_LISTEN=0.0.0.0:7777 PARLOR_DATA=/data/parlor.db
VOLUME /data
EXPOSE 7777
ENTRYPOINT ["parlor-server"]
