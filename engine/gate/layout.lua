-- What every script of the gate knows. It is put in after each one's first line.
-- KEYS: gate, holders, pending, line. gate.ts says what they hold, and records.ts how a record is written.
local gate, holders, pending, line = KEYS[1], KEYS[2], KEYS[3], KEYS[4]

local IN_LINE, OVER = '#', '-'
local ID_END = 22
local function markOf(record) return string.sub(record, 1, 1) end
local function idOf(record) return string.sub(record, 2, ID_END) end
-- The units that a ticket holds, or the position of a row.
local function numberOf(record) return tonumber(string.match(record, '%d+', ID_END + 1)) end

local function nowMs()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function hasBothHashes() return redis.call('EXISTS', holders, pending) == 2 end

-- The gate's version, or false unless it is whole: built to the end, and with none of its keys lost.
local function wholeVersion()
  local version, waiting = unpack(redis.call('HMGET', gate, 'version', 'waiting'))
  return version and hasBothHashes() and redis.call('ZCARD', line) == tonumber(waiting) and version
end
