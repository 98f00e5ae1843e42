     D                 DS
     D  short                         3A   INZ('abc')
     D  neighbour                     4A   INZ('keep')
     D count           S              3P 0
     C                   CALL      'KEEPS'                                70
     C                   PARM                    short
     C                   PARM                    count
     C                   CALL      'KEEPS'                                70
     C                   PARM                    short
     C                   PARM                    count
       dsply (short + neighbour + %char(count) + *in70);
     C                   CALL      'KEEPS'
     C                   PARM                    short
     C                   PARM                    count
       dsply %char(count);
     C                   CALL(E)   'NOWHERE'
       dsply %char(%status);
     C                   CALL(E)   'MAIN'
       dsply %char(%status);
     C                   SETON                                        LR
