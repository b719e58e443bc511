# Prometheus rules for mssql-cdc consumers. Test them with: promtool test rules alerts.test.yml
groups:
  - name: mssql-cdc
    rules:
      - alert: MssqlCdcDown
        expr: max without (status) (camel_mssql_cdc_status{status=~"STREAMING|SNAPSHOTTING"}) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Route {{ $labels.routeId }} has not been UP for 5 minutes. Its health check has the reason.

      - alert: MssqlCdcGap
        expr: camel_mssql_cdc_status{status="GAP"} == 1
        labels:
          severity: critical
        annotations:
          summary: Route {{ $labels.routeId }} has stopped at a gap. Call passGap.

      - alert: MssqlCdcCaptureStalled
        expr: camel_mssql_cdc_status{status="CAPTURE_STALLED"} == 1
        labels:
          severity: critical
        annotations:
          summary: Capture has stalled for route {{ $labels.routeId }}. Check SQL Server Agent and the capture job.

      # The time left and the lag add up to the retention.
      - alert: MssqlCdcCleanupNear
        expr: camel_mssql_cdc_time_left_seconds < (camel_mssql_cdc_time_left_seconds + camel_mssql_cdc_lag_seconds) / 4
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Route {{ $labels.routeId }} has less than a quarter of the retention left. Fix what delays the route, or raise the retention.

      - alert: MssqlCdcLagging
        expr: camel_mssql_cdc_lag_seconds > 900 unless camel_mssql_cdc_snapshot_tables > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Route {{ $labels.routeId }} is over 15 minutes behind.

      - alert: MssqlCdcCheckpointOld
        expr: camel_mssql_cdc_checkpoint_age_seconds > 120
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Route {{ $labels.routeId }} has work that has not been saved for over 2 minutes. Check its checkpoint store.

      - alert: MssqlCdcRetrying
        expr: increase(camel_mssql_cdc_retries_total[5m]) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Route {{ $labels.routeId }} keeps failing changes. Check its sink.

      # A stopped consumer and a standby have no meters. Leave out the routes that end by stopAt.
      - alert: MssqlCdcRouteMissing
        expr: count by (job, routeId) (last_over_time(camel_mssql_cdc_status[1d])) unless count by (job, routeId) (camel_mssql_cdc_status)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Route {{ $labels.routeId }} ran within the last day, and now runs on no instance.

      - alert: MssqlCdcMetricsAbsent
        expr: absent(camel_mssql_cdc_status)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No mssql-cdc consumer reports metrics.
