# Prometheus's rules for taskq-top --serve. serving.md, in the folder above, shows how to load them.
# taskq-top has already waited out passing trouble, so the delays here are short.
groups:
  - name: taskq-top
    rules:
      - alert: TaskQCritical
        expr: taskqtop_findings{severity="critical"} > 0
        for: 1m
        annotations: &finding
          summary: >-
            TaskQ has {{ $value }} {{ $labels.severity }} {{ $labels.kind }}
            {{- with $labels.fleet }} in {{ . }}{{ end }}
          description: taskq-top --check names the subject, the evidence and what to do.
          runbook: share/doc/taskq-top/doc/findings.md#{{ $labels.kind }}

      - alert: TaskQWarning
        expr: taskqtop_findings{severity="warning"} > 0
        for: 5m
        annotations: *finding

      # Without a current snapshot the findings are absent, and the two alerts above resolve.
      - alert: TaskQUnwatched
        expr: taskqtop_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: taskq-top cannot read the ledger{{ with $labels.fleet }} of {{ . }}{{ end }}
          runbook: share/doc/taskq-top/doc/serving.md#taskqunwatched

      - alert: TaskQPartlyWatched
        expr: taskqtop_findings_complete == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: taskq-top lacks data for some findings{{ with $labels.fleet }} of {{ . }}{{ end }}
          runbook: share/doc/taskq-top/doc/serving.md#taskqpartlywatched

      - alert: TaskQTopDown
        expr: up{job="taskq-top"} == 0 or absent(up{job="taskq-top"})
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot scrape taskq-top
          runbook: share/doc/taskq-top/doc/serving.md#taskqtopdown
