groups:
  - name: flare-operator
    rules:
      - alert: FlareLikely
        expr: |
          max by (object_namespace, name, target) (flare_forecast_probability) >= 0.5
          unless on (object_namespace, name) flare_simulated{kind="FlareForecast"} == 1
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.object_namespace }}/{{ $labels.name }} gives {{ $labels.target }} a chance of {{ $value | humanizePercentage }}.'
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
