# The whole system on one machine. It needs a .env with its secrets: see docs/deploying.md.
name: seckill

x-seckill: &seckill
  build: .
  env_file: .env
  environment:
    MYSQL_URL: mysql://seckill:${MYSQL_PASSWORD:?must be set in .env}@mysql:3306/seckill
    REDIS_URL: redis://:${REDIS_PASSWORD:?must be set in .env}@redis:6379
    AMQP_URL: amqp://seckill:${RABBITMQ_PASSWORD:?must be set in .env}@rabbitmq:5672
    HOST: 0.0.0.0
    PORT: 3000
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
    rabbitmq: { condition: service_healthy }
  init: true
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped

x-checked: &checked
  interval: 5s
  timeout: 10s
  retries: 5
  start_period: 2m

services:
  server:
    <<: *seckill
    command: [server]
    ports:
      - ${PORT:-3000}:3000
    ulimits:
      nofile: 65536
    healthcheck:
      <<: *checked
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:3000/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  worker:
    <<: *seckill
    command: [worker]

  migrate:
    <<: *seckill
    command: [migrate]
    depends_on:
      mysql: { condition: service_healthy }
    restart: "no"

  mysql:
    image: mysql:8.4
    command: [--innodb-buffer-pool-size=1G]
    environment:
      MYSQL_DATABASE: seckill
      MYSQL_USER: seckill
      MYSQL_PASSWORD: ${MYSQL_PASSWORD}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      <<: *checked
      # Over TCP, which the server that sets up a new volume does not yet serve.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes:
      - redis:/data
    healthcheck:
      <<: *checked
      test: [CMD, redis-cli, -e, ping]
    restart: unless-stopped

  rabbitmq:
    image: rabbitmq:4.2
    # The broker files its data under its host name.
    hostname: rabbitmq
    # A health check that ran as root could create a cookie that the broker may not read.
    user: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: seckill
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD}
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      <<: *checked
      # Each check starts an Erlang machine of its own.
      interval: 15s
      test: [CMD, rabbitmq-diagnostics, --quiet, check_port_connectivity]
    restart: unless-stopped

volumes:
  mysql:
  redis:
  rabbitmq:
