#!lua
-- Opens a gate that was held shut when it was built afresh, unless it has been built again since.
-- ARGV: the heldUntil that the caller saw, or '' for any
if ARGV[1] == '' or tonumber(redis.call('HGET', gate, 'heldUntil')) == tonumber(ARGV[1]) then
  redis.call('HDEL', gate, 'heldUntil')
end
return 1
