**free
dcl-s f float(8);
dcl-s p packed(30);
dcl-s q packed(2 : 2) inz(.99);
dsply %char(%date(0000101 : *cymd));
dsply %char(%date(9991231 : *cymd));
f = -(f + (p + q));
dsply %char(%dech(f : 3 : 2));
return;
