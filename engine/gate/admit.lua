#!lua
-- Admits a batch of tickets in arrival order, on Redis's clock. Safe to run twice with the same tickets.
-- ARGV: most pending tickets, how often the drop had been repriced when its buyers saw it,
--   then (buyer, pending record)...
-- Returns for each the first that applies:
--   the buyer's record | unavailable | ended | not_started | paused | price_changed | sold_out | not_enough_left
--   | rate_limited | unavailable (a backlog, or withheld units) | admitted
-- and last the units that are left afterwards. Returns nil if the gate is not whole.
local version = wholeVersion()
if not version then return false end
local remaining, opensAt, endsAt, paused, repricings, lineFirst, rate, rateUntil, rateUsed, heldUntil,
  withheld, withheldAt, withheldUntil = unpack(redis.call('HMGET', gate,
  'remaining', 'opensAt', 'endsAt', 'paused', 'repricings', 'lineFirst', 'rate', 'rateUntil', 'rateUsed', 'heldUntil',
  'withheld', 'withheldAt', 'withheldUntil'))

local now = nowMs()
local shut = (now < tonumber(heldUntil or 0) and 'unavailable')
  or (now >= tonumber(endsAt) and 'ended')
  or (now < tonumber(opensAt) and 'not_started')
  or (paused == '1' and 'paused')
  or (repricings and repricings ~= ARGV[2] and 'price_changed')
  or (lineFirst == '1' and 'sold_out')
withheld = withheld and now < tonumber(withheldUntil) and tonumber(version) <= tonumber(withheldAt) and tonumber(withheld)

rate, rateUntil, rateUsed = tonumber(rate), tonumber(rateUntil or 0), tonumber(rateUsed or 0)
if now >= rateUntil then rateUntil, rateUsed = now + 1000, 0 end

local buyers = {}
for i = 3, #ARGV, 2 do buyers[(i - 1) / 2] = ARGV[i] end
local settled = redis.call('HMGET', holders, unpack(buyers))
local queued = redis.call('HMGET', pending, unpack(buyers))
local left = remaining - redis.call('HGET', pending, '')
local room = ARGV[1] - (redis.call('HLEN', pending) - 1)

local answers, admitted, writes, written = {}, {}, {}, 0
for i, buyer in ipairs(buyers) do
  local record, row = ARGV[2 * i + 2], settled[i]
  local units = numberOf(record)
  local ticket = queued[i] or admitted[buyer]
  if row and (markOf(row) ~= OVER or idOf(row) == idOf(record)) then
    answers[i] = row
  elseif ticket or shut then
    answers[i] = ticket or shut
  elseif units > 0 and units > left then
    answers[i] = left > 0 and 'not_enough_left' or 'sold_out'
  elseif rate and rateUsed >= rate then
    answers[i] = 'rate_limited'
  elseif room <= 0 or (withheld and withheld > 0 and units > left - withheld) then
    answers[i] = 'unavailable'
  else
    answers[i], admitted[buyer] = 'admitted', record
    left, room, rateUsed = left - units, room - 1, rateUsed + 1
    writes[written + 1], writes[written + 2], written = buyer, record, written + 2
  end
end

if written > 0 then
  redis.call('HSET', pending, '', remaining - left, unpack(writes))
  if rate then redis.call('HSET', gate, 'rateUntil', rateUntil, 'rateUsed', rateUsed) end
end
answers[#buyers + 1] = left
return answers
