**FREE
dcl-f book keyed;
dcl-f known;
read book;
dow not %eof;
  dsply (name + town + %char(number));
  read book;
enddo;
chain 'Dan' entry;
readp entry;
dsply (name + %char(number));
read known;
dow not %eof;
  dsply (town + %char(number));
  read known;
enddo;
*inlr = *on;
