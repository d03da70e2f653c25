# promtool test rules deploy/monitoring/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: A process that stays down fires; a restart does not
    interval: 1m
    input_series:
      - {series: 'up{job="frontdesk", instance="gateway:8000"}', values: 1 0x9}
      - {series: 'up{job="frontdesk", instance="quick-note:8000"}', values: 1x3 0 1x5}
    alert_rule_test:
      - alertname: FrontdeskProcessDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: frontdesk, instance: "gateway:8000"}
            exp_annotations: {summary: "Prometheus cannot reach gateway:8000."}

  - name: Scraping nothing fires too
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x9}
    alert_rule_test:
      - alertname: FrontdeskProcessDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: frontdesk}
            exp_annotations: {summary: "Prometheus cannot reach any process."}

  - name: One replica's failing check fires; a passing fault does not
    interval: 30s
    input_series:
      - {series: 'frontdesk_check_failing{service="gateway", instance="a", check="polling"}', values: 0 1x9}
      - {series: 'frontdesk_check_failing{service="gateway", instance="b", check="polling"}', values: 0x10}
      - {series: 'frontdesk_check_failing{service="gateway", instance="a", check="broker"}', values: 0x5 1 0x4}
    alert_rule_test:
      - alertname: FrontdeskNotReady
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, service: gateway, check: polling}
            exp_annotations: {summary: "gateway fails its polling check."}

  - name: A standby relay does not hide a stalled outbox
    interval: 1m
    input_series:
      - {series: 'frontdesk_outbox_age_seconds{outbox="notes", instance="a"}', values: 0+60x9}
      - {series: 'frontdesk_outbox_age_seconds{outbox="notes", instance="b"}', values: 0x9}
      - {series: 'frontdesk_outbox_age_seconds{outbox="gateway", instance="a"}', values: 0.1x9}
    alert_rule_test:
      - alertname: FrontdeskOutboxStalled
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, outbox: notes}
            exp_annotations: {summary: "The notes outbox is not reaching Kafka."}

  - name: Parked rows are not counted once per relay
    interval: 1m
    input_series:
      - {series: 'frontdesk_outbox_parked{instance="a"}', values: 3x9}
      - {series: 'frontdesk_outbox_parked{instance="b"}', values: 3x9}
    alert_rule_test:
      - alertname: FrontdeskRowsParked
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Kafka refuses 3 outbox rows."}

  - name: Lag adds up over a service's replicas
    interval: 1m
    input_series:
      - {series: 'frontdesk_consumer_lag{service="gateway", instance="a"}', values: 150x9}
      - {series: 'frontdesk_consumer_lag{service="gateway", instance="b"}', values: 150x9}
      - {series: 'frontdesk_consumer_lag{service="quick-note", instance="c"}', values: 150x9}
    alert_rule_test:
      - alertname: FrontdeskConsumerLagging
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, service: gateway}
            exp_annotations: {summary: "gateway is 300 events behind."}

  - name: One new dead letter fires; an old one does not
    interval: 1m
    input_series:
      - {series: 'frontdesk_dead_letters_total{service="gateway"}', values: 0x3 1x5}
      - {series: 'frontdesk_dead_letters_total{service="quick-note"}', values: 4x9}
    alert_rule_test:
      - alertname: FrontdeskDeadLetters
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, service: gateway}
            exp_annotations: {summary: "gateway set aside an event that it could not handle."}

  - name: An outcome that stays unknown fires
    interval: 1m
    input_series:
      - {series: 'frontdesk_commands_unknown{instance="a"}', values: 2x9}
      - {series: 'frontdesk_commands_unknown{instance="b"}', values: 2x9}
    alert_rule_test:
      - alertname: FrontdeskCommandsUnknown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "2 hospital writes have no known outcome."}

  - name: A hospital that stays silent fires; one missed probe does not
    interval: 30s
    input_series:
      - {series: 'frontdesk_unreachable{part="hospital", tenant="north"}', values: 0 1x9}
      - {series: 'frontdesk_unreachable{part="hospital", tenant="south"}', values: 0x6 1 0x3}
    alert_rule_test:
      - alertname: FrontdeskOutsideUnreachable
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, part: hospital, tenant: north}
            exp_annotations: {summary: "The hospital of north does not answer."}

  - name: A model that often fails fires; one that seldom does is left alone
    interval: 1m
    input_series:
      - {series: 'frontdesk_model_calls_total{tenant="a"}', values: 0+100x9}
      - {series: 'frontdesk_model_failures_total{tenant="a"}', values: 0+50x9}
      - {series: 'frontdesk_model_calls_total{tenant="b"}', values: 0+100x9}
      - {series: 'frontdesk_model_failures_total{tenant="b"}', values: 0+5x9}
    alert_rule_test:
      - alertname: FrontdeskModelFallback
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: a}
            exp_annotations: {summary: "a is falling back to the builtin engine."}

  - name: A model that is never called fires
    interval: 1m
    input_series:
      - {series: 'frontdesk_model_degraded{tenant="a"}', values: 1x9}
      - {series: 'frontdesk_model_degraded{tenant="b"}', values: 0x9}
    alert_rule_test:
      - alertname: FrontdeskModelFallback
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: a}
            exp_annotations: {summary: "a is falling back to the builtin engine."}

  - name: Only refusals that are the desk's fault fire
    interval: 1m
    input_series:
      - {series: 'frontdesk_refusals_total{code="OVERLOADED"}', values: 0+5x9}
      - {series: 'frontdesk_refusals_total{code="NOT_FOUND"}', values: 0+5x9}
    alert_rule_test:
      - alertname: FrontdeskTurnsRefused
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, code: OVERLOADED}
            exp_annotations: {summary: "The gateway is refusing requests as OVERLOADED."}

  - name: Only the partner that takes no notices fires
    interval: 1m
    input_series:
      - {series: 'frontdesk_notices_failing{tenant="a",partner="sms"}', values: 2x9}
      - {series: 'frontdesk_notices_failing{tenant="a",partner="app"}', values: 1 0x8}
      - {series: 'frontdesk_notice_pushes_total{tenant="a",partner="sms",result="expired"}', values: 0x4 1x4}
      - {series: 'frontdesk_notice_pushes_total{tenant="a",partner="app",result="delivered"}', values: 0+1x9}
    alert_rule_test:
      - alertname: FrontdeskNoticesFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: a, partner: sms}
            exp_annotations: {summary: "a/sms is not taking notices."}
      - alertname: FrontdeskNoticesExpired
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, tenant: a, partner: sms}
            exp_annotations: {summary: "Notices for a/sms expired undelivered."}
