-- Argo CD's health of a FlareDataset, FlareModel or FlareForecast. Healthy never means all clear.
-- A condition counts only if it is about the current spec.
local current = {}
for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
  if condition.observedGeneration == obj.metadata.generation then
    current[condition.type] = condition
  end
end

local ready, stalled, fresh = current.Ready, current.Stalled, current.DataFresh
if ready == nil then
  return { status = "Progressing", message = "The operator has not handled this spec yet" }
elseif stalled ~= nil and stalled.status == "True" then
  return { status = "Degraded", message = stalled.message }
elseif ready.reason == "Suspended" then
  return { status = "Suspended", message = ready.message }
elseif ready.status ~= "True" then
  return { status = "Progressing", message = ready.message }
elseif fresh ~= nil and fresh.status ~= "True" then
  -- An outage upstream must not block a rollout.
  return { status = "Healthy", message = "No fresh data: " .. fresh.message }
end
return { status = "Healthy", message = ready.message }
