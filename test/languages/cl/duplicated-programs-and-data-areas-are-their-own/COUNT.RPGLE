**FREE
dcl-s calls int(10);
calls += 1;
dsply %char(calls);
return;
