#!lua
-- Adds one server's recent counts to a sale's.
-- KEYS: traffic    ARGV: seconds to keep them, then (outcome, calls)...
for i = 2, #ARGV, 2 do redis.call('HINCRBY', KEYS[1], ARGV[i], ARGV[i + 1]) end
redis.call('EXPIRE', KEYS[1], ARGV[1])
