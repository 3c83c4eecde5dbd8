#!lua
-- Brings rows of the ledger into a gate. A ticket leaves the pending set in the step that brings in its row.
-- ARGV: the version that the gate must be at (0 for a new drop) or else '', the builder that must hold it
--   or else '', its lease in ms, the gate's new figures and its drop, each as JSON or '' before a builder's last
--   call, the stamp that goes with that version, then (buyer, row record)... oldest change first
-- Returns 1, or 0 without a change if the gate is not as expected.
local from, builder, leaseMs, figures, drop, fromStamp = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5], ARGV[6]
local version, holder, stamp = unpack(redis.call('HMGET', gate, 'version', 'builder', 'stamp'))

if from == '0' then
  -- A repair loop may have got here first. No ticket of a new drop can be on its way, so open it.
  redis.call('HDEL', gate, 'heldUntil')
  if version then return 0 end
  redis.call('UNLINK', holders, pending, line)
  redis.call('HSET', holders, '', '')
  redis.call('HSET', pending, '', 0)
elseif not ((version == from and (stamp or '') == fromStamp) or holder == builder) or not hasBothHashes() then
  return 0
end

local buyers = {}
for i = 7, #ARGV, 2 do buyers[(i - 5) / 2] = ARGV[i] end
if #buyers > 0 then
  local settled = redis.call('HMGET', holders, unpack(buyers))
  local queued = redis.call('HMGET', pending, unpack(buyers))
  local latest, writes, written, done, units = {}, {}, 0, {}, 0
  for i, buyer in ipairs(buyers) do
    local row, old, ticket = ARGV[2 * i + 6], latest[buyer] or settled[i], queued[i]
    local mark, id = markOf(row), idOf(row)
    if ticket and idOf(ticket) == id then done[#done + 1], units = buyer, units + numberOf(ticket) end
    -- A row that is not live never displaces another that is.
    local oldMark = old and markOf(old)
    if not old or mark ~= OVER or oldMark == OVER or idOf(old) == id then
      latest[buyer], writes[written + 1], writes[written + 2], written = row, buyer, row, written + 2
      if mark == IN_LINE then
        redis.call('ZADD', line, numberOf(row), buyer)
      elseif oldMark == IN_LINE then
        redis.call('ZREM', line, buyer)
      end
    end
  end
  if written > 0 then redis.call('HSET', holders, unpack(writes)) end
  if #done > 0 then
    redis.call('HDEL', pending, unpack(done))
    redis.call('HINCRBY', pending, '', 0 - units)
  end
end

if figures == '' then
  redis.call('HSET', gate, 'builderUntil', nowMs() + leaseMs)
else
  redis.call('HSET', gate, 'drop', drop, unpack(cjson.decode(figures)))
  if holder then redis.call('HDEL', gate, 'builder', 'builderUntil') end
end
return 1
