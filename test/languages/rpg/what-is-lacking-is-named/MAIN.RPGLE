**FREE
ctl-opt altseq(*ext);                          // expect: SFX0001
dcl-s java object(*java : 'java.lang.String'); // expect: SFX0001
dcl-s utf char(9) ccsid(*utf8);                // expect: SFX0001
dcl-s text char(9);
dcl-ds status psds;
  filled char(10) pos(254);
  compiler char(4) pos(300);
end-ds;
text = filled;
text = compiler;                               // expect: SFX0001
data-into text %data('') %parser('P');              // expect: SFX0001
text = %char(%graph(text));                    // expect: SFX0001
*inlr = *on;
