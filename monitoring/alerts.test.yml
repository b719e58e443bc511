rule_files:
  - alerts.yml

tests:
  - name: a short outage is quiet, and a long one is not
    interval: 1m
    input_series:
      - series: camel_mssql_cdc_status{routeId="orders",status="STREAMING"}
        values: 1 0 0 1 0x10
      - series: camel_mssql_cdc_status{routeId="orders",status="SNAPSHOTTING"}
        values: 0x14
    alert_rule_test:
      - {alertname: MssqlCdcDown, eval_time: 2m, exp_alerts: []}
      - {alertname: MssqlCdcDown, eval_time: 8m, exp_alerts: []}
      - alertname: MssqlCdcDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, routeId: orders}
            exp_annotations:
              summary: Route orders has not been UP for 5 minutes. Its health check has the reason.

  - name: a long snapshot is well
    interval: 1m
    input_series:
      - series: camel_mssql_cdc_status{routeId="orders",status="STREAMING"}
        values: 0x20
      - series: camel_mssql_cdc_status{routeId="orders",status="SNAPSHOTTING"}
        values: 1x20
      - series: camel_mssql_cdc_lag_seconds{routeId="orders"}
        values: 1000x20
      - series: camel_mssql_cdc_snapshot_tables{routeId="orders"}
        values: 1x20
    alert_rule_test:
      - {alertname: MssqlCdcDown, eval_time: 20m, exp_alerts: []}
      - {alertname: MssqlCdcLagging, eval_time: 20m, exp_alerts: []}

  - name: a stall and a gap fire at once
    interval: 1m
    input_series:
      - series: camel_mssql_cdc_status{routeId="orders",status="CAPTURE_STALLED"}
        values: 0 1 0
      - series: camel_mssql_cdc_status{routeId="orders",status="GAP"}
        values: 0 0 1
    alert_rule_test:
      - {alertname: MssqlCdcCaptureStalled, eval_time: 0m, exp_alerts: []}
      - alertname: MssqlCdcCaptureStalled
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, routeId: orders, status: CAPTURE_STALLED}
            exp_annotations:
              summary: Capture has stalled for route orders. Check SQL Server Agent and the capture job.
      - {alertname: MssqlCdcGap, eval_time: 1m, exp_alerts: []}
      - alertname: MssqlCdcGap
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, routeId: orders, status: GAP}
            exp_annotations:
              summary: Route orders has stopped at a gap. Call passGap.

  - name: a consumer falls behind
    interval: 1m
    input_series:
      - series: camel_mssql_cdc_lag_seconds{routeId="orders"}
        values: NaN 1000x10 3000x5
      - series: camel_mssql_cdc_time_left_seconds{routeId="orders"}
        values: NaN 2600x10 600x5
      - series: camel_mssql_cdc_snapshot_tables{routeId="orders"}
        values: 0x17
    alert_rule_test:
      - {alertname: MssqlCdcLagging, eval_time: 10m, exp_alerts: []}
      - alertname: MssqlCdcLagging
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, routeId: orders}
            exp_annotations:
              summary: Route orders is over 15 minutes behind.
      - {alertname: MssqlCdcCleanupNear, eval_time: 11m, exp_alerts: []}
      - alertname: MssqlCdcCleanupNear
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical, routeId: orders}
            exp_annotations:
              summary: Route orders has less than a quarter of the retention left. Fix what delays the route, or raise the retention.

  - name: the checkpoint is not saved
    interval: 1m
    input_series:
      - series: camel_mssql_cdc_checkpoint_age_seconds{routeId="orders"}
        values: 0+60x6
    alert_rule_test:
      - {alertname: MssqlCdcCheckpointOld, eval_time: 4m, exp_alerts: []}
      - alertname: MssqlCdcCheckpointOld
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, routeId: orders}
            exp_annotations:
              summary: Route orders has work that has not been saved for over 2 minutes. Check its checkpoint store.

  - name: one retry is quiet, and a run of them is not
    interval: 1m
    input_series:
      - series: camel_mssql_cdc_retries_total{routeId="orders"}
        values: 0 1x14 2+1x15
    alert_rule_test:
      - {alertname: MssqlCdcRetrying, eval_time: 12m, exp_alerts: []}
      - alertname: MssqlCdcRetrying
        eval_time: 28m
        exp_alerts:
          - exp_labels: {severity: warning, routeId: orders}
            exp_annotations:
              summary: Route orders keeps failing changes. Check its sink.

  - name: a failover is quiet, and no consumer at all is not
    interval: 1m
    input_series:
      - series: camel_mssql_cdc_status{routeId="orders",status="STREAMING",instance="a"}
        values: 1 1 stale
      - series: camel_mssql_cdc_status{routeId="orders",status="STREAMING",instance="b"}
        values: _ _ _ 1x9 stale
    alert_rule_test:
      - {alertname: MssqlCdcRouteMissing, eval_time: 12m, exp_alerts: []}
      - {alertname: MssqlCdcMetricsAbsent, eval_time: 12m, exp_alerts: []}
      - alertname: MssqlCdcRouteMissing
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: critical, routeId: orders}
            exp_annotations:
              summary: Route orders ran within the last day, and now runs on no instance.
      - alertname: MssqlCdcMetricsAbsent
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No mssql-cdc consumer reports metrics.
