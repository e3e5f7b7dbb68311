rule_files: [../../../charts/flare-operator/files/alerts.yaml]
tests:
  - name: each alert about a forecast fires for one object, and not for its neighbours
    interval: 1m
    input_series:
      - {series: 'up{job="flare-operator"}', values: 1x30}
      - {series: 'flare_operator_leader{pod="leader"}', values: 1x30}
      - {series: 'flare_operator_leader{pod="standby"}', values: 0x30}
      - {series: 'flare_forecast_probability{name="active"}', values: 0.8x30}
      - {series: 'flare_forecast_probability{name="quiet"}', values: 0.49x30}
      - {series: 'flare_forecast_probability{name="demo"}', values: 0.8x30}
      - {series: 'flare_simulated{name="demo",kind="FlareForecast"}', values: 1x30}
      - {series: 'flare_condition{name="stale",type="DataFresh",status="False"}', values: 1x30}
      - {series: 'flare_condition{name="quiet",type="DataFresh",status="True"}', values: 1x30}
      - {series: 'flare_condition{name="paused",type="DataFresh",status="False"}', values: 1x30}
      - {series: 'flare_forecast_suspended{name="paused"}', values: 1x30}
      - {series: 'flare_forecast_lateness_seconds{name="late"}', values: 1+60x30}
      - {series: 'flare_forecast_lateness_seconds{name="quiet"}', values: 0x30}
      - {series: 'flare_condition{name="poor",type="Skillful",status="False"}', values: 1x30}
      - {series: 'flare_condition{name="quiet",type="Skillful",status="Unknown"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, name) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="FlareLikely",name="active"}', value: 1}
      - expr: count by (alertname, name) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="FlareLikely",name="active"}', value: 1}
          - {labels: '{alertname="FlareForecastStale",name="stale"}', value: 1}
          - {labels: '{alertname="FlareForecastStale",name="late"}', value: 1}
          - {labels: '{alertname="FlareSkillLost",name="poor"}', value: 1}
  - name: one shard goes down, and then all
    interval: 1m
    input_series:
      - {series: 'up{job="flare-operator"}', values: 1x20 0x20}
      - {series: 'flare_operator_leader{shard="b"}', values: 1x5 stale}
    promql_expr_test:
      - expr: count by (alertname, shard) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="FlareOperatorDown",shard="b"}', value: 1}
      - expr: count by (alertname, shard) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="FlareOperatorDown",shard="b"}', value: 1}
          - {labels: '{alertname="FlareOperatorDown"}', value: 1}
