#!lua
-- Counts one call against each limiter key. A key expires when its window ends, or a flooder's when their block does.
-- KEYS: key...    ARGV: the window in ms, the calls that bring a block, the block in ms
-- Returns for each 1 if the call opened a window, or else (calls so far, ms left).
local windowMs, blockAt, blockMs = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local answers = {}
for i, key in ipairs(KEYS) do
  if redis.call('SET', key, '1', 'NX', 'PX', ARGV[1]) then
    answers[i] = 1
  else
    local calls, msLeft = redis.call('INCR', key), redis.call('PTTL', key)
    local longestMs = calls > blockAt and blockMs or windowMs
    -- It has lost its expiry, or has one from a longer window or from a primary whose clock was ahead.
    if msLeft < 0 or msLeft > longestMs then
      redis.call('PEXPIRE', key, longestMs)
      msLeft = longestMs
    end
    answers[i] = { calls, msLeft }
  end
end
return answers
