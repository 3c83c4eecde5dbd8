#!lua
-- Counts one call against each limiter key. A key expires when its window ends.
-- KEYS: key...    ARGV: the window in ms
-- Returns for each 1 if the call opened a window, or else (calls so far, ms left).
local answers = {}
for i, key in ipairs(KEYS) do
  if redis.call('SET', key, '1', 'NX', 'PX', ARGV[1]) then
    answers[i] = 1
  else
    answers[i] = { redis.call('INCR', key), redis.call('PTTL', key) }
  end
end
return answers
