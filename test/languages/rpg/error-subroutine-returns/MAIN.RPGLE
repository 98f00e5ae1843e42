     D                SDS
     D  status           *STATUS
     D  exception             40     46
     D  program          *PROC
     D                 DS
     D  blank                         5P 0
     C                   ADD       1             blank
     C                   SETON                                        LR
     C     *PSSR         BEGSR
       dsply (program + exception + %char(status));
     C                   RETURN
     C                   ENDSR
