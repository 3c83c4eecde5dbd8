# Prometheus rules for a scrape job named "seckill" with one target. docs/deploying.md explains the metrics.
groups:
  - name: seckill
    rules:
      - alert: SeckillUnreachable
        expr: up{job="seckill"} == 0
        for: 30s
        labels: { severity: page }
        annotations:
          summary: No server answers the scrape, or its key has been revoked.

      - alert: SeckillServiceDown
        expr: seckill_service_up == 0
        for: 30s
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.service }} does not answer. Seckill recovers by itself once it is back."

      - alert: SeckillNoWorker
        expr: seckill_processes{role="worker"} == 0
        for: 30s
        labels: { severity: page }
        annotations:
          summary: No worker is running, so no claim becomes an order.

      - alert: SeckillBacklog
        expr: seckill_queued_tickets > 10000
        for: 30s
        labels: { severity: page }
        annotations:
          summary: "{{ $value }} claims are waiting to be settled. Look at MySQL and the workers."

      - alert: SeckillTurningBuyersAway
        expr: |
          sum by (job, instance) (rate(seckill_answers_total{outcome="unavailable"}[1m]))
            / sum by (job, instance) (rate(seckill_answers_total[1m])) > 0.05
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls get 503, from overload or an outage."

      - alert: SeckillDeadlinesOverdue
        expr: seckill_overdue_seconds > 60
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A {{ $labels.deadline }} deadline has not been applied, so units or refunds are held up.

      - alert: SeckillDropStuck
        expr: seckill_stuck_seconds > 10
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.drop }} takes no change. The audit says why. Other drops carry on."

      - alert: SeckillLedgerWentBack
        expr: seckill_went_back_seconds < 3600
        labels: { severity: page }
        annotations:
          summary: MySQL has lost commits. What Redis still knew has been put back. Run the audit.

      - alert: SeckillClaimsLost
        expr: seckill_lost_claims > 0
        labels: { severity: page }
        annotations:
          summary: "{{ $value }} lost claims could not be put back. The audit names them, and their sales are paused."

      - alert: SeckillEventsLate
        expr: seckill_oldest_event_seconds > 300
        for: 30s
        labels: { severity: page }
        annotations:
          summary: The shop has not taken an event for five minutes. The console shows the last error. After a 410, restart the workers.

      - alert: SeckillEventsFailed
        expr: seckill_undelivered_events{status="failed"} > 0
        labels: { severity: ticket }
        annotations:
          summary: "{{ $value }} events have used up their attempts. Replay them in the console."

      - alert: SeckillMessagesParked
        expr: seckill_queue_messages{queue="parked"} > 0
        labels: { severity: ticket }
        annotations:
          summary: The parked queue holds messages that no worker could read.

      - alert: SeckillProcessSaturated
        expr: rate(seckill_busy_seconds_total[1m]) > 0.9
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: The {{ $labels.role }} {{ $labels.process }} has no time to spare. Add processes.
