**free
dcl-ds status psds; id char(7) pos(40); end-ds;
snd-msg 'Plain';
snd-msg *diag %msg('CPF9897' : 'QCPFMSG' : 'Described') %target(*caller);
monitor;
  snd-msg *escape 'To itself' %target(*self);
on-error;
  dsply (%char(%status) + ' ' + id);
endmon;
snd-msg(e) 'Nowhere' %target('NOSUCH');
dsply %char(%status);
return;
