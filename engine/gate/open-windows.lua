#!lua
-- Counts the first call against each limiter key. A key expires when its window ends.
-- KEYS: key...    ARGV: a window in ms for each key
-- Returns for each 1, or 0 without a change if its window is open already.
local answers = {}
for i, key in ipairs(KEYS) do
  answers[i] = redis.call('SET', key, '1', 'NX', 'PX', ARGV[i]) and 1 or 0
end
return answers
