#!lua
-- Stores one process's report until `keepMs` from now, and drops the reports whose time is up.
-- KEYS: reports, expiries    ARGV: process, report, keepMs, longest keepMs, '1' to read
-- Returns every report, if asked to read.
local reports, expiries = KEYS[1], KEYS[2]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

redis.call('HSET', reports, ARGV[1], ARGV[2])
redis.call('ZADD', expiries, now + ARGV[3], ARGV[1])
for _, process in ipairs(redis.call('ZRANGEBYSCORE', expiries, 0, now)) do
  redis.call('HDEL', reports, process)
  redis.call('ZREM', expiries, process)
end
for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ARGV[4]) end
return ARGV[5] == '1' and redis.call('HVALS', reports) or {}
