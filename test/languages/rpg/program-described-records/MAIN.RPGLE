     FRAW       IF A F   12        DISK
     IRAW       NS  01    1 CH
     I                                  2    6  title
     I          NS  02    1 CD
     I                             P    2    4 2amount              1011
     C                   EVAL      title = 'first'
     C                   EXCEPT    head
     C                   EVAL      amount = -1.5
     C                   EXCEPT    detail
     C                   CLEAR                   title
     C     1             SETLL     raw
     C                   READ      raw
       dsply (*in01 + *in02 + title + %char(amount));
     C                   READ      raw
       dsply (*in02 + *in10 + *in11 + %char(amount));
     C                   SETON                                        LR
     ORAW       EADD         head
     O                                            1 'H'
     O                       title                6
     O          EADD         detail
     O                                            1 'D'
     O                       amount         B     4P
