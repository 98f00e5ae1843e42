**FREE
dcl-f BYSIZE keyed;
dcl-s line char(20);
read BYSIZE;
dow not %eof;
  line = FAMILY + ' ' + PLACE + ' ' + %char(COUNT);
  dsply line;
  read BYSIZE;
enddo;
*inlr = *on;
