     FSIGNED    IP   F    8        DISK
     FQSYSPRT   O    F  132        PRINTER
     D WORDS           S              3A   DIM(*CTDATA)
     ISIGNED    NS  01
     I                             L    1    4 1BEFORE
     I                             R    5    8 0AFTER
       dsply (%char(before) + ' ' + %char(after));
       dsply (%char(%elem(words)) + words(2));
     OQSYSPRT   D    01
     O                       BEFORE               4R
     O                       AFTER                9L
**CTDATA WORDS
one
two
