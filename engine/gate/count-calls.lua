#!lua
-- Counts one call against each limiter key. A key expires when its window ends.
-- KEYS: key...    ARGV: a window in ms for each key
-- Returns (calls so far, ms left)... for each.
local answers = {}
for i, key in ipairs(KEYS) do
  if redis.call('SET', key, 1, 'NX', 'PX', ARGV[i]) then
    answers[2 * i - 1], answers[2 * i] = 1, tonumber(ARGV[i])
  else
    answers[2 * i - 1], answers[2 * i] = redis.call('INCR', key), redis.call('PTTL', key)
  end
end
return answers
