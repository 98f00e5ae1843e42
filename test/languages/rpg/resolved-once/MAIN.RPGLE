**free
// A constant name is not looked up again. A variable is, but only when its value has changed.
dcl-pr command extpgm('QCMDEXC'); text char(80) const; length packed(15 : 5) const; end-pr;
dcl-pr constant extpgm('SHOW'); end-pr;
dcl-pr variable extpgm(name); end-pr;
dcl-s name char(21) inz('SHOW');
constant();
variable();
command('CRTDUPOBJ SHOW *LIBL *PGM NEWOBJ(SHOWAGAIN1)' : 80);
command('DLTPGM SHOW' : 80);
constant();
variable();
name = '/SHOWAGAIN1_IS_CUT';
variable();
name = 'SHOW';
callp(e) variable();
dsply %char(%status);
dsply %xlate('aba' : 'xyz' : 'abc') ;
dsply %xlate('ab' : 'z' : 'abab' : 2);
dsply %upper('äbÿ');
return;
