#!lua
-- Starts a catch-up that takes several calls. The gate is half built until the last of them.
-- ARGV: builder, its lease in ms, the version that the builder saw ('' if the gate was not whole),
--   and to start afresh rather than from that version: how long to hold the gate shut, in ms
-- Returns 1, or 0 if another builder is at work or the gate is no longer as it was seen.
local builder, leaseMs, seen, holdMs = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local now = nowMs()
if now < tonumber(redis.call('HGET', gate, 'builderUntil') or 0) or (wholeVersion() or '') ~= seen then return 0 end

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
