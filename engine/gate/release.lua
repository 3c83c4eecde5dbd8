#!lua
-- Takes tickets out of the pending set whose rows the gate had brought in before they were admitted again.
-- ARGV: the version that has those rows, then (buyer, ticket id)...
-- Does nothing until the gate has reached that version. Returns how many tickets left.
if tonumber(redis.call('HGET', gate, 'version') or -1) < tonumber(ARGV[1]) then return 0 end

local released = 0
for i = 2, #ARGV, 2 do
  local ticket = redis.call('HGET', pending, ARGV[i])
  if ticket and idOf(ticket) == ARGV[i + 1] then
    redis.call('HDEL', pending, ARGV[i])
    redis.call('HINCRBY', pending, '', 0 - numberOf(ticket))
    released = released + 1
  end
end
return released
