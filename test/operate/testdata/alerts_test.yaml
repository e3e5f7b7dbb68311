rule_files: [../../../charts/flare-operator/files/alerts.yaml]
tests:
  - name: each alert about a forecast fires for one object, and not for its neighbours
    interval: 1m
    input_series:
      - {series: 'up{job="flare-operator"}', values: 1x30}
      - {series: 'flare_operator_leader{pod="leader"}', values: 1x30}
      - {series: 'flare_operator_leader{pod="standby"}', values: 0x30}
      - {series: 'flare_forecast_probability{name="active",target="M1.0+/24h"}', values: 0.8x30}
      - {series: 'flare_forecast_probability{name="quiet",target="M1.0+/24h"}', values: 0.49x30}
      - {series: 'flare_forecast_probability{name="demo",target="M1.0+/24h"}', values: 0.8x30}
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
  - name: what is likely depends on the class, and each concern has its alert
    interval: 1m
    input_series:
      - {series: 'up{job="flare-operator"}', values: 1x30}
      - {series: 'flare_forecast_probability{name="c",target="C1.0+/24h"}', values: 0.95x30}
      - {series: 'flare_forecast_probability{name="x",target="X1.0+/24h"}', values: 0.12x30}
      - {series: 'flare_forecast_concern{name="a",topic="AllClear"}', values: 1x30}
      - {series: 'flare_forecast_concern{name="b",topic="Flare",subject="X"}', values: 1x30}
      - {series: 'flare_forecast_concern{name="d",topic="Alarm",subject="14274"}', values: 1x30}
      - {series: 'flare_forecast_concern{name="demo",topic="Flare",subject="X"}', values: 1x30}
      - {series: 'flare_simulated{name="demo",kind="FlareForecast"}', values: 1x30}
      - {series: 'flare_condition{name="f",type="Notified",status="False"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, name) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="FlareLikely",name="x"}', value: 1}
          - {labels: '{alertname="FlareNoAllClear",name="a"}', value: 1}
          - {labels: '{alertname="FlareInProgress",name="b"}', value: 1}
          - {labels: '{alertname="FlareRegionInAlarm",name="d"}', value: 1}
          - {labels: '{alertname="FlareNotificationsFailing",name="f"}', value: 1}
  - name: a forecast goes on through an outage
    interval: 1m
    input_series:
      - {series: 'up{job="flare-operator"}', values: 1x70}
      - {series: 'flare_condition{object_namespace="a",name="f",type="DataFresh",status="False"}', values: 1x70}
      - {series: 'flare_forecast_probability{object_namespace="a",name="f"}', values: 0.1x70}
      - {series: 'flare_forecast_source_lost{object_namespace="a",name="f",source="Magnetograms"}', values: 1x70}
      - {series: 'flare_forecast_source_lost{object_namespace="a",name="f",source="Flares"}', values: 0x70}
    promql_expr_test:
      - expr: count by (alertname, source) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="FlareSourceLost",source="Magnetograms"}', value: 1}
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
