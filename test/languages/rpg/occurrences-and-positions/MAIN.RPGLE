     D rows            DS                  OCCURS(3) INZ
     D  name                   1      2
     D  amount                 3      4P 0
     D  counter                5      6B 0
     D i               S              1P 0
     C     1             DO        3             i
     C     i             OCCUR     rows
     C                   MOVEL     i             name
     C     i             MULT      111           amount
     C                   ENDDO
       %occur(rows) = 2;
       dsply (name + %char(amount) + ' ' + %char(%len(counter)));
       dsply %char(%size(rows : *all));
     C     i             OCCUR(E)  rows
       dsply (%char(%status) + ' ' + %char(%occur(rows)));
     C                   SETON                                        LR
