groups:
  - name: flare-operator
    rules:
      - alert: FlareLikely
        expr: |
          max by (object_namespace, name, target) (
            flare_forecast_probability{target=~"X.*"} >= 0.1
            or flare_forecast_probability{target=~"M[5-9].*"} >= 0.25
            or flare_forecast_probability{target=~"M[1-4].*"} >= 0.5
            or flare_forecast_probability{target=~"C[5-9].*"} >= 0.8
            or flare_forecast_probability >= 0.99
          )
          unless on (object_namespace, name) flare_simulated{kind="FlareForecast"} == 1
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }} gives {{ $labels.target }} a chance of {{ $value | humanizePercentage }}.'
      - alert: FlareNoAllClear
        expr: |
          max by (object_namespace, name, subject) (flare_forecast_concern{topic="AllClear"})
          unless on (object_namespace, name) flare_simulated{kind="FlareForecast"} == 1
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }} gives no all-clear.'
      - alert: FlareInProgress
        expr: |
          max by (object_namespace, name, subject) (flare_forecast_concern{topic="Flare"})
          unless on (object_namespace, name) flare_simulated{kind="FlareForecast"} == 1
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }}: a flare of class {{ $labels.subject }} is in progress.'
      - alert: FlareRegionInAlarm
        expr: |
          max by (object_namespace, name, subject) (flare_forecast_concern{topic="Alarm"})
          unless on (object_namespace, name) flare_simulated{kind="FlareForecast"} == 1
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }}: region {{ $labels.subject }} is in alarm.'
      - alert: FlareNotificationsFailing
        expr: max by (object_namespace, name) (flare_condition{type="Notified", status="False"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }} cannot reach one of its receivers.'
      - alert: FlareForecastStale
        expr: |
          max by (object_namespace, name) (
            (flare_condition{type="DataFresh", status!="True"} unless on (object_namespace, name) flare_forecast_probability)
            or flare_forecast_lateness_seconds > 0
          )
          unless on (object_namespace, name) flare_forecast_suspended == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }} has no current forecast. Do not take that for a quiet Sun.'
      - alert: FlareSourceLost
        expr: |
          max by (object_namespace, name, source) (flare_forecast_source_lost) == 1
          unless on (object_namespace, name) flare_forecast_suspended == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }} has had no fresh {{ $labels.source }} for an hour.'
      - alert: FlareOperatorDown
        expr: |
          absent(up{job="flare-operator"} == 1)
          or max by (shard) (max_over_time(flare_operator_leader[1h])) unless max by (shard) (flare_operator_leader) == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No flare operator is leading. Statuses, an all-clear included, are no longer updated.
      - alert: FlareSkillLost
        expr: max by (object_namespace, name) (flare_condition{type="Skillful", status="False"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }} no longer meets the gate of its model.'
