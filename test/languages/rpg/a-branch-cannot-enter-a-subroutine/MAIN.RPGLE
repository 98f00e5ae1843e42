      * expect: SFX2006
     C                   GOTO      inside
     C                   SETON                                        LR
     C     sub           BEGSR
     C     inside        TAG
     C                   ENDSR
