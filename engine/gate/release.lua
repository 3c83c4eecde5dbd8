#!lua
-- Takes tickets out of the pending set whose rows the gate had brought in before they were admitted again.
-- KEYS: gate, holders, pending    ARGV: the version that has those rows, then (buyer, ticket id)...
-- Does nothing until the gate has reached that version. Returns how many tickets left.
local gate, pending = KEYS[1], KEYS[3]
if tonumber(redis.call('HGET', gate, 'version') or -1) < tonumber(ARGV[1]) then return 0 end

local released = 0
for i = 2, #ARGV, 2 do
  local ticket = redis.call('HGET', pending, ARGV[i])
  if ticket and string.sub(ticket, 2, 22) == ARGV[i + 1] then
    redis.call('HDEL', pending, ARGV[i])
    redis.call('HINCRBY', pending, '', 0 - string.match(ticket, '%d+', 23))
    released = released + 1
  end
end
return released
