     D i               S              3P 0
     D trail           S             40A   VARYING
     C     again         TAG
     C                   ADD       1             i
     C     i             CASEQ     1             first
     C     i             CASGT     2             late
     C                   CAS                     other
     C                   ENDCS
     C     i             CABLT     9             again
     C                   EVAL      trail += 'never'
     C     done          TAG
     C     i             IFEQ      1
     C     i             ANDEQ     2
     C     i             OREQ      3
     C                   GOTO      inside
     C                   END
     C                   DO        2
     C                   EVAL      trail += 'a'
     C     inside        TAG
     C                   EVAL      trail += 'b'
     C                   LEAVE
     C                   ENDDO
     C     i             COMP      3                                  505150
     C   50
     CANN51              EVAL      trail += '='
       dsply trail;
     C                   RETURN
     C     first         BEGSR
     C                   EVAL      trail += '1'
     C                   LEAVESR
     C                   EVAL      trail += 'never'
     C                   ENDSR
     C     other         BEGSR
     C                   EVAL      trail += 'o'
     C                   ENDSR
     C     late          BEGSR
     C                   EVAL      trail += 'L'
     C                   GOTO      done
     C                   ENDSR
