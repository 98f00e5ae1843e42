**free
dcl-c BOTH %bitor(1 : %bitand(6 : 3));
dcl-c MASK %bitor(x'01' : x'40');
dcl-s one int(10) inz(BOTH);
dcl-s byte char(1) inz(MASK);
first(one);
dsply %char(byte = x'41');
return;
dcl-proc first;
  dcl-pi *n; list int(10) dim(100) options(*varsize); end-pi;
  dsply %char(list(1));
end-proc;
