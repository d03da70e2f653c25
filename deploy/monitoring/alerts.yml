# docs/monitoring.md says what to do about each. The scrape job must be named frontdesk.
groups:
  - name: frontdesk
    rules:
      - alert: FrontdeskProcessDown
        expr: up{job="frontdesk"} == 0 or absent(up{job="frontdesk"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Prometheus cannot reach {{ or $labels.instance \"any process\" }}."

      # A gateway stays ready without Kafka, but its check fails like any other.
      - alert: FrontdeskNotReady
        expr: max by (service, check) (frontdesk_check_failing) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} fails its {{ $labels.check }} check."

      - alert: FrontdeskOutboxStalled
        expr: max by (outbox) (frontdesk_outbox_age_seconds) > 10
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.outbox }} outbox is not reaching Kafka."

      - alert: FrontdeskRowsParked
        expr: max(frontdesk_outbox_parked) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Kafka refuses {{ $value }} outbox rows."

      - alert: FrontdeskConsumerLagging
        expr: sum by (service) (frontdesk_consumer_lag) > 200
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} is {{ $value }} events behind."

      - alert: FrontdeskDeadLetters
        expr: sum by (service) (increase(frontdesk_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} set aside an event that it could not handle."

      # Every replica counts the same table. Most unknown outcomes settle within a minute.
      - alert: FrontdeskCommandsUnknown
        expr: max(frontdesk_commands_unknown) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} hospital writes have no known outcome."

      - alert: FrontdeskOutsideUnreachable
        expr: max by (part, tenant) (frontdesk_unreachable) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.part }} of {{ $labels.tenant }} does not answer."

      - alert: FrontdeskModelFallback
        expr: >-
          sum by (tenant) (rate(frontdesk_model_failures_total[5m]))
          > 0.2 * sum by (tenant) (rate(frontdesk_model_calls_total[5m]))
          or max by (tenant) (frontdesk_model_degraded) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.tenant }} is falling back to the builtin engine."

      - alert: FrontdeskTurnsRefused
        expr: sum by (code) (rate(frontdesk_refusals_total{code=~"OVERLOADED|UNAVAILABLE"}[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "The gateway is refusing requests as {{ $labels.code }}."

      # Every replica counts the same table.
      - alert: FrontdeskNoticesFailing
        expr: max by (tenant, partner) (frontdesk_notices_failing) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.tenant }}/{{ $labels.partner }} is not taking notices."

      - alert: FrontdeskNoticesExpired
        expr: >-
          sum by (tenant, partner)
          (increase(frontdesk_notice_pushes_total{result="expired"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Notices for {{ $labels.tenant }}/{{ $labels.partner }} expired undelivered."
