#!lua
-- Counts one call against each limiter key. A key expires when its window ends.
-- KEYS: key...    ARGV: a window in ms for each key
-- Returns (calls so far, ms left) for each.
local answers = {}
for i, key in ipairs(KEYS) do
  local calls = redis.call('INCR', key)
  if calls == 1 then redis.call('PEXPIRE', key, ARGV[i]) end
  answers[i] = { calls, redis.call('PTTL', key) }
end
return answers
