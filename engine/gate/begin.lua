#!lua
-- Starts a catch-up that takes several calls. The gate is half built until the last of them.
-- KEYS: gate, holders, pending, line
-- ARGV: builder, its lease in ms, the version that the builder saw ('' if the gate was not whole),
--   and to start afresh rather than from that version: how long to hold the gate shut, in ms
-- Returns 1, or 0 if another builder is at work or the gate is no longer as it was seen.
local gate, holders, pending, line = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local builder, leaseMs, seen, holdMs = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local version, waiting, builderUntil = unpack(redis.call('HMGET', gate, 'version', 'waiting', 'builderUntil'))
local whole = version and redis.call('EXISTS', holders, pending) == 2
  and redis.call('ZCARD', line) == tonumber(waiting)
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if now < tonumber(builderUntil or 0) or (whole and version or '') ~= seen then return 0 end

redis.call('HDEL', gate, 'version')
redis.call('HSET', gate, 'builder', builder, 'builderUntil', now + leaseMs)
if holdMs then
  -- Pending tickets are kept: they are in no row yet.
  redis.call('UNLINK', holders, line)
  redis.call('HSET', holders, '', '')
  redis.call('HSETNX', pending, '', 0)
  redis.call('HSET', gate, 'heldUntil', now + holdMs)
end
return 1
