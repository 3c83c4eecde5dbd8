#!lua
-- Brings rows of the ledger into a gate. A ticket leaves the pending set in the step that brings in its row.
-- KEYS: gate, holders, pending, line
-- ARGV: the version that the gate must be at (0 for a new drop) or else '', the builder that must hold it
--   or else '', its lease in ms, the gate's new figures and its drop, each as JSON or '' before a builder's last
--   call, then (buyer, row record)... oldest change first
-- Returns 1, or 0 without a change if the gate is not as expected.
local gate, holders, pending, line = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local from, builder, leaseMs, figures, drop = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local version, holder = unpack(redis.call('HMGET', gate, 'version', 'builder'))

if from == '0' then
  -- A repair loop may have got here first. No ticket of a new drop can be on its way, so open it.
  redis.call('HDEL', gate, 'heldUntil')
  if version then return 0 end
  redis.call('UNLINK', holders, pending, line)
  redis.call('HSET', holders, '', '')
  redis.call('HSET', pending, '', 0)
elseif not (version == from or holder == builder) or redis.call('EXISTS', holders, pending) < 2 then
  return 0
end

local buyers = {}
for i = 6, #ARGV, 2 do buyers[(i - 4) / 2] = ARGV[i] end
if #buyers > 0 then
  local settled = redis.call('HMGET', holders, unpack(buyers))
  local queued = redis.call('HMGET', pending, unpack(buyers))
  local latest, writes, written, done, units = {}, {}, 0, {}, 0
  for i, buyer in ipairs(buyers) do
    local row, old, ticket = ARGV[2 * i + 5], latest[buyer] or settled[i], queued[i]
    local mark, id = string.sub(row, 1, 1), string.sub(row, 2, 22)
    if ticket and string.sub(ticket, 2, 22) == id then
      done[#done + 1], units = buyer, units + string.match(ticket, '%d+', 23)
    end
    -- A row that is not live never displaces another that is.
    local oldMark = old and string.sub(old, 1, 1)
    if not old or mark ~= '-' or oldMark == '-' or string.sub(old, 2, 22) == id then
      latest[buyer], writes[written + 1], writes[written + 2], written = row, buyer, row, written + 2
      if mark == '#' then
        redis.call('ZADD', line, string.match(row, '%d+', 23), buyer)
      elseif oldMark == '#' then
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
  local time = redis.call('TIME')
  redis.call('HSET', gate, 'builderUntil', time[1] * 1000 + math.floor(time[2] / 1000) + leaseMs)
else
  redis.call('HSET', gate, 'drop', drop, unpack(cjson.decode(figures)))
  if holder then redis.call('HDEL', gate, 'builder', 'builderUntil') end
end
return 1
