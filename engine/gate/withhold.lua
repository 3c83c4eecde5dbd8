#!lua
-- Keeps units from buyers while a transaction, which holds the drop's lock, decides to take them away or to change
-- their terms. Whatever is pending afterwards is thus all that the transaction has to reckon with.
-- It ends when the gate gets a version above the one given, or after the time given.
-- ARGV: the drop's version before that transaction, units, ms
if not wholeVersion() then return 0 end
redis.call('HSET', gate, 'withheldAt', ARGV[1], 'withheld', ARGV[2], 'withheldUntil', nowMs() + ARGV[3])
return 1
