#!lua flags=no-writes
-- Reads a gate's figures at one moment.
-- ARGV: the name of one more field to read
-- Returns now, version (nil unless the gate is whole), remaining, pending units, pending tickets,
-- heldUntil, buyers with a row, and that field.
local remaining, heldUntil, extra = unpack(redis.call('HMGET', gate, 'remaining', 'heldUntil', ARGV[1]))
local version = wholeVersion()
return {
  nowMs(),
  version and tonumber(version),
  tonumber(remaining or 0),
  tonumber(redis.call('HGET', pending, '') or 0),
  math.max(redis.call('HLEN', pending) - 1, 0),
  tonumber(heldUntil or 0),
  math.max(redis.call('HLEN', holders) - 1, 0),
  extra,
}
