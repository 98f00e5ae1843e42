     D                 DS
     D  blank                         5P 0
     C                   ADD       1             blank
     C                   SETON                                        LR
     C     *PSSR         BEGSR
     C                   ENDSR     '*CANCL'
