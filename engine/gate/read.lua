#!lua flags=no-writes
-- Tells what each buyer holds.
-- ARGV: buyer...
-- Returns for each the first that applies: their place in line and their row | their live row
--   | their pending ticket | unavailable (a ticket may still be on its way) | their last row | none
-- and last the gate's version. Returns nil if the gate is not whole.
local version = wholeVersion()
if not version then return false end

local held = nowMs() < tonumber(redis.call('HGET', gate, 'heldUntil') or 0) and 'unavailable'
local settled = redis.call('HMGET', holders, unpack(ARGV))
local queued = redis.call('HMGET', pending, unpack(ARGV))

local answers = {}
for i, buyer in ipairs(ARGV) do
  local mark = settled[i] and markOf(settled[i])
  if mark == IN_LINE then
    local ahead = redis.call('ZRANK', line, buyer)
    answers[i] = ahead and { ahead + 1, settled[i] } or 'unavailable'
  else
    answers[i] = (mark ~= OVER and settled[i]) or queued[i] or held or settled[i] or 'none'
  end
end
answers[#ARGV + 1] = tonumber(version)
return answers
