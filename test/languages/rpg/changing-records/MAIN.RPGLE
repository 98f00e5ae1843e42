     FLINES     UF A E           K DISK    INFDS(feedback)
     D feedback        DS
     D  number               397    400I 0
     D copy            DS                  LIKEREC(line)
     C     key           KLIST
     C                   KFLD                    orderno
     C                   KFLD                    lineno
       orderno = 1;
       lineno = 2;
     C     key           CHAIN     line                               90
       dsply (*in90 + %char(number));
       // A record that is added in between does not disturb the update.
       orderno = 4;
       amount = 44;
       write line;
       amount = 7.5;
       update line %fields(amount);
       update(e) line;
       dsply %char(%status);
       write(e) line;
       dsply %char(%status(lines));
       delete (2 : 1) line;
       delete (2 : 1) line;
       dsply %found;
       setll *start lines;
       read(n) line copy;
       dow not %eof;
         dsply (%char(copy.orderno) + %char(copy.lineno) + %char(copy.amount));
         read(n) line copy;
       enddo;
       close lines;
       read(e) lines;
       dsply %char(%status);
     C                   SETON                                        LR
