#!lua flags=no-writes
-- Reads a gate's figures at one moment.
-- KEYS: gate, holders, pending, line    ARGV: the name of one more field to read
-- Returns now, version (nil unless the gate is whole), remaining, pending units, pending tickets,
-- heldUntil, buyers with a row, and that field.
local gate, holders, pending, line = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local version, remaining, waiting, heldUntil, extra =
  unpack(redis.call('HMGET', gate, 'version', 'remaining', 'waiting', 'heldUntil', ARGV[1]))
local whole = version and redis.call('EXISTS', holders, pending) == 2
  and redis.call('ZCARD', line) == tonumber(waiting)
local time = redis.call('TIME')
return {
  time[1] * 1000 + math.floor(time[2] / 1000),
  whole and tonumber(version),
  tonumber(remaining or 0),
  tonumber(redis.call('HGET', pending, '') or 0),
  math.max(redis.call('HLEN', pending) - 1, 0),
  tonumber(heldUntil or 0),
  math.max(redis.call('HLEN', holders) - 1, 0),
  extra,
}
