#!lua flags=no-writes
-- Tells what each buyer holds.
-- KEYS: gate, holders, pending, line    ARGV: buyer...
-- Returns for each the first that applies: their place in line (a number) | their live row
--   | their pending ticket | unavailable (a ticket may still be on its way) | their last row | none
-- Returns nil if the gate is not whole.
local gate, holders, pending, line = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local version, heldUntil = unpack(redis.call('HMGET', gate, 'version', 'heldUntil'))
if not version or redis.call('EXISTS', holders, pending) < 2 then return false end

local time = redis.call('TIME')
local held = time[1] * 1000 + time[2] / 1000 < tonumber(heldUntil or 0) and 'unavailable'
local settled = redis.call('HMGET', holders, unpack(ARGV))
local queued = redis.call('HMGET', pending, unpack(ARGV))

local answers = {}
for i, buyer in ipairs(ARGV) do
  local mark = settled[i] and string.sub(settled[i], 1, 1)
  if mark == '#' then
    local ahead = redis.call('ZRANK', line, buyer)
    answers[i] = ahead and ahead + 1 or 'unavailable'
  else
    answers[i] = (mark == '+' and settled[i]) or queued[i] or held or settled[i] or 'none'
  end
end
return answers
