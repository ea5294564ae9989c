// Pastes from many tools and languages, chosen to be unlike each other and unlike those in pastes.ts.
import { pasteMaker } from "./paste-maker.ts";

export function makeRarePastes(seed) {
  const {
    pastes,
    paste,
    digits,
    hex,
    lower,
    letters,
    base32,
    alnum,
    urlSafe,
    base64,
    uuid,
    typed,
    strong,
    phrase,
    encode,
  } = pasteMaker(seed);

  // Commands
  paste`redis-cli -h cache.internal -a ${typed()} ping gives WRONGPASS`;
  paste`redis-cli AUTH default ${strong()} returns an error`;
  paste`mongosh --host db1 -u app -p ${typed()} --authenticationDatabase admin times out`;
  paste`sqlcmd -S localhost -U sa -P '${strong()}' fails on the TLS handshake`;
  paste`sqlplus scott/${typed()}@orclpdb1 gives ORA-12154`;
  paste`ldapsearch -x -D cn=admin,dc=shop -w ${typed()} -b dc=shop finds nothing`;
  paste`smbclient //nas/builds -U deploy%${typed()} gives NT_STATUS_ACCESS_DENIED`;
  paste`keytool -list -keystore release.jks -storepass ${typed()} says the keystore was tampered with`;
  paste`openssl pkcs12 -in client.p12 -passin pass:${typed()} needs -legacy`;
  paste`gpg --batch --passphrase ${phrase()} -d backup.gpg hangs`;
  paste`unzip -P ${typed()} fixtures.zip cannot read AES entries`;
  paste`7z x dump.7z -p${typed()} runs out of memory`;
  paste`htpasswd -bc .htpasswd admin ${typed()} is not installed`;
  paste`rabbitmqctl add_user worker ${typed()} says the node is down`;
  paste`mc alias set local http://minio:9000 minioadmin ${strong()} fails on the signature`;
  paste`az login --service-principal -u app -p ${`${alnum(3)}8Q~${urlSafe(34)}`} --tenant shop is blocked`;
  paste`gh secret set DEPLOY_PW --body "${typed()}" needs admin rights`;
  paste`kubectl create secret generic db --from-literal=pw=${typed()} already exists`;
  paste`helm upgrade db bitnami/postgresql --set auth.postgresPassword=${typed()} resets the user`;
  paste`vault kv put secret/shop db_pass=${typed()} is denied by policy`;
  paste`vault operator unseal ${base64(44)} leaves it sealed`;
  paste`wrangler secret put STRIPE <<< "${alnum(28)}" wants a TTY`;
  paste`npm config set //registry.corp.example/:_authToken ${uuid()} has no effect`;
  paste`aws configure set aws_secret_access_key ${base64(40)} writes to the wrong profile`;
  paste`aws ssm put-parameter --name /prod/db/password --value ${typed()} --type SecureString is throttled`;
  paste`heroku config:set SESSION_SECRET=${hex(64)} restarts every dyno`;
  paste`echo "deploy:${typed()}" | chpasswd fails in the read-only image`;
  paste`echo '${typed()}' | sudo -S apt-get install jq is blocked`;
  paste`net user builder ${strong()} /add needs elevation`;
  paste`snmpwalk -v3 -u monitor -A ${typed()} -X ${typed()} switch1 times out`;
  paste`mosquitto_pub -h broker -u sensor -P ${typed()} -t test is not authorised`;
  paste`cypher-shell -u neo4j -p ${typed()} cannot reach bolt`;
  paste`ipmitool -I lanplus -H bmc1 -U ADMIN -P ${typed()} power status hangs`;
  paste`security unlock-keychain -p ${typed()} build.keychain fails over ssh`;
  paste`signtool sign /f cert.pfx /p ${typed()} app.exe cannot find the timestamp server`;
  paste`dotnet nuget push pkg.nupkg -k ${`oy2${lower(43)}`} gives 409`;
  paste`twine upload -u ci -p ${typed()} dist/* gives 403`;
  paste`cargo login ${`cio${alnum(32)}`} is deprecated as an argument`;
  paste`ngrok config add-authtoken ${`${alnum(27)}_${alnum(21)}`} cannot write its config`;
  paste`kubeadm join 10.0.0.4:6443 --token ${`${lower(6)}.${lower(16)}`} has expired`;
  paste`http -a ana:${typed()} :8000/admin redirects to login`;
  paste`wget --http-user=ana --http-password=${typed()} https://files.example/x loops`;
  paste`mvn deploy -Dgpg.passphrase=${phrase()} cannot find the key`;
  paste`./gradlew publish -PossrhPassword=${typed()} gives 401`;
  paste`ansible-playbook site.yml -e "ansible_become_pass=${typed()}" still prompts`;
  paste`$pw = ConvertTo-SecureString "${strong()}" -AsPlainText -Force fails in constrained mode`;
  paste`setx OPENWEATHER_KEY ${hex(32)} only applies to new shells`;
  paste`set -gx LINEAR_TOKEN ${alnum(24)} is lost in bash`;
  paste`[Environment]::SetEnvironmentVariable("DB_PASSWORD", "${typed()}", "User") needs a restart`;
  // Configuration
  paste`.pgpass has db.internal:5432:shop:app:${typed()} but psql still prompts`;
  paste`machine git.corp.example login ci password ${typed()} in .netrc is ignored`;
  paste`requirepass ${typed()} in redis.conf is not picked up`;
  paste`sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="app" password="${typed()}";`;
  paste`<add key="SmtpPassword" value="${typed()}" /> is overwritten by the transform`;
  paste`<property name="hibernate.connection.password">${typed()}</property> is ignored`;
  paste`<key>APIKey</key>\n<string>${hex(32)}</string> is missing from the release plist`;
  paste`<string name="maps_api_key">${alnum(24)}</string> fails lint`;
  paste`Server=tcp:db,1433;Uid=app;Pwd=${strong()};Encrypt=yes fails on the certificate`;
  paste`DSN app:${typed()}@tcp(db:3306)/shop?parseTime=true is refused`;
  paste`jdbc:oracle:thin:app/${typed()}@//db:1521/shop has no driver`;
  paste`NEO4J_AUTH=neo4j/${typed()} is too short for the image`;
  paste`BASIC_AUTH=admin:${typed()} is not read by the proxy`;
  paste`ENV ADMIN_PASS ${typed()} ends up in the layer`;
  paste`DB_PW=${typed()} make migrate cannot connect`;
  paste`[Interface]\nPrivateKey = ${`${base64(43)}=`}\nAddress = 10.8.0.2/32`;
  paste`network={\n  ssid="Lab"\n  psk="${phrase()}"\n}`;
  paste`variable "db_password" {\n  type    = string\n  default = "${typed()}"\n}`;
  paste`secrets:\n  db: ${typed()}\n  smtp: ${typed()}`;
  paste`password: >-\n  ${strong()}\nhost: db`;
  paste`credentials: [ana, ${typed()}] in the fixture is stale`;
  paste`{"auths":{"ghcr.io":{"auth":"${encode(`ci:${typed()}`)}"}}} is ignored by buildx`;
  paste`{"ParameterKey":"DBPassword","ParameterValue":"${typed()}"} is rejected by the stack`;
  paste`{"SecretString": "${typed()}", "VersionStages": ["AWSCURRENT"]} is not JSON`;
  paste`{"kty":"oct","k":"${urlSafe(43)}"} is refused by jose`;
  paste`POSTGRES_PASSWORD: \${POSTGRES_PASSWORD:-${typed()}} falls back silently`;
  paste`bindpw ${typed()} in nslcd.conf must not be quoted`;
  paste`username admin secret 0 ${typed()} is refused by the switch`;
  paste`define('DB_PASSWORD', '${typed()}'); in wp-config.php is wrong`;
  paste`config/master.key holds ${hex(32)} and Rails still cannot decrypt`;
  paste`storePassword '${typed()}'\nkeyAlias 'upload'\nkeyPassword '${typed()}'`;
  paste`proxy_set_header X-Internal-Auth "${typed()}"; is dropped`;
  paste`_authToken=${uuid()} in .npmrc is for the old registry`;
  paste`LICENSE_KEY=${`${base32(5)}-${base32(5)}-${base32(5)}-${base32(5)}`} is for another host`;
  // Code
  paste`requests.get(url, auth=("ana", "${typed()}")) gives 401`;
  paste`HTTPBasicAuth('svc', '${typed()}') is not sent after a redirect`;
  paste`smtp.login("bot@shop.example", "${typed()}") raises SMTPAuthenticationError`;
  paste`DriverManager.getConnection(url, "app", "${typed()}") hangs`;
  paste`new NetworkCredential("svc", "${typed()}") fails with NTLM`;
  paste`req.SetBasicAuth("admin", "${typed()}") is overwritten`;
  paste`await page.fill('#password', '${typed()}') times out`;
  paste`await page.getByLabel("Password").fill("${typed()}") finds two fields`;
  paste`cy.get('[name=password]').type('${typed()}') is too slow`;
  paste`jwt.sign(payload, "${phrase()}", { expiresIn: "1h" }) gives an invalid signature`;
  paste`crypto.createHmac("sha256", "${typed()}") does not match`;
  paste`os.getenv("DB_PASSWORD", "${typed()}") hides the missing variable`;
  paste`process.env.JWT_SECRET || "${phrase()}" differs between services`;
  paste`os.environ["SERP_KEY"] = "${hex(64)}" is set too late`;
  paste`const apiKey: string = "${hex(32)}"; is bundled into the client`;
  paste`dbPassword := "${typed()}" is shadowed`;
  paste`let token = String::from("${alnum(18)}"); is moved`;
  paste`#define WIFI_PASS "${typed()}" is not found by the build`;
  paste`algoliasearch("APP", "${hex(32)}") has no default export`;
  paste`Twilio(sid, "${hex(32)}") says 20003`;
  paste`user.set_password("${typed()}") is not saved`;
  paste`CREATE ROLE app LOGIN ENCRYPTED PASSWORD '${typed()}'; fails as the role exists`;
  paste`ALTER USER root@localhost IDENTIFIED WITH caching_sha2_password BY '${typed()}';`;
  paste`INSERT INTO users (email, password) VALUES ('ana@shop.example', '${typed()}') breaks a constraint`;
  paste`pyotp.TOTP("${base32(16)}").now() is off by one step`;
  paste`assert settings.secret_key == "${phrase()}" fails in CI`;
  paste`%{password: "${typed()}", email: "a@b.c"} fails the changeset`;
  // Addresses and headers
  paste`https://eth-mainnet.g.alchemy.com/v2/${urlSafe(32)} is rate limited`;
  paste`https://mainnet.infura.io/v3/${hex(32)} gives 429`;
  paste`https://api.telegram.org/bot${`${digits(10)}:AA${urlSafe(33)}`}/getMe is blocked`;
  paste`https://v6.exchangerate-api.com/v6/${hex(24)}/latest/USD is stale`;
  paste`https://api.netlify.com/build_hooks/${hex(24)} starts no build`;
  paste`https://maker.ifttt.com/trigger/build/with/key/${urlSafe(22)} answers 401`;
  paste`https://app.shop.example/reset-password/${urlSafe(32)} has expired`;
  paste`https://api.openweathermap.org/data/2.5/weather?q=Oslo&appid=${hex(32)} gives 401`;
  paste`https://fn.azurewebsites.net/api/sync?code=${`${urlSafe(54)}==`} is cold`;
  paste`https://zoom.us/j/8841?pwd=${alnum(32)} opens the browser`;
  paste`otpauth://totp/Shop:ana?secret=${base32(32)}&issuer=Shop does not scan`;
  paste`Sentry DSN https://${hex(32)}@o4501.ingest.sentry.io/4505 drops events`;
  paste`amqps://worker:${typed()}@mq.internal/prod is refused`;
  paste`-H "Ocp-Apim-Subscription-Key: ${hex(32)}" is stripped`;
  paste`-H 'X-Honeycomb-Team: ${alnum(22)}' is for the wrong environment`;
  paste`-H "Circle-Token: ${hex(40)}" gives 404`;
  paste`curl -b "connect.sid=s%3A${urlSafe(32)}" is logged out`;
  paste`grant_type=password&username=ana&password=${typed()}&scope=read gives invalid_grant`;
  paste`Content-Disposition: form-data; name="password"\n\n${typed()}\n--boundary`;
  // Output and prose
  paste`[Note] A temporary password is generated for root@localhost: ${strong()}`;
  paste`Using generated security password: ${uuid()}`;
  paste`Password for the elastic user (reset with bin/elasticsearch-reset-password):\n  ${urlSafe(20)}`;
  paste`Please use the following password to proceed to installation:\n\n${hex(32)}`;
  paste`Unseal Key 1: ${base64(44)}\nInitial Root Token: ${`hvs.${alnum(24)}`}`;
  paste`Key         Value\n---         -----\npassword    ${typed()}\nusername    app`;
  paste`| user | password |\n|---|---|\n| admin | ${typed()} |`;
  paste`Invalid API key provided: ${hex(32)}`;
  paste`Error: token ${uuid()} was revoked`;
  paste`the Heroku API key ${uuid()} no longer works`;
  paste`Datadog rejects ${hex(32)} as the API key`;
  paste`Logged in as admin / ${typed()} and the dashboard is empty`;
  paste`The README says to log in with demo@shop.example and ${typed()}, which fails`;
  paste`I tried ${typed()} as the password and it was refused`;
  paste`the password for the staging admin is ${typed()} but the form rejects it`;
  paste`changed the password from ${typed()} to ${typed()} and the app kept the old one`;
  paste`creds are deploy:${typed()} according to the wiki`;
  paste`Das Passwort ist ${typed()}, aber die Anmeldung scheitert`;
  paste`la contraseña es ${typed()} y no funciona`;
  paste`数据库密码是${typed()}，但是连不上`;
  // A second round, of all kinds
  paste`influx setup -u admin -p ${typed()} -o shop -b metrics -f says it is already set up`;
  paste`clickhouse-client -u default --password ${typed()} drops the session`;
  paste`xfreerdp /u:builder /p:${typed()} /v:10.0.0.9 cannot verify the certificate`;
  paste`plink -pw ${typed()} deploy@web1 asks about the host key`;
  paste`psexec \\\\web1 -u admin -p ${strong()} cmd is blocked`;
  paste`couchbase-cli bucket-list -c db1 -u Administrator -p ${typed()} times out`;
  paste`lftp -u ana,${typed()} sftp://files.example cannot list`;
  paste`mount -t cifs //nas/share /mnt -o user=ana,pass=${typed()} needs root`;
  paste`security import cert.p12 -k build.keychain -P ${typed()} gives MAC verification failed`;
  paste`xcrun notarytool submit app.zip --apple-id a@b.example --password ${`${letters(4)}-${letters(4)}-${letters(4)}-${letters(4)}`} hangs`;
  paste`grafana-cli admin reset-admin-password ${typed()} cannot find its config`;
  paste`mysqladmin -u root password '${typed()}' is denied`;
  paste`wp user create ana a@b.example --user_pass=${typed()} needs --allow-root`;
  paste`etcdctl --user root:${typed()} member list hangs`;
  paste`svn co https://svn.example/r --username ana --password ${phrase()} stores it in plain text`;
  paste`sonar-scanner -Dsonar.login=${hex(40)} is deprecated`;
  paste`snyk auth ${uuid()} opens a browser`;
  paste`wandb login ${hex(40)} writes to a read-only home`;
  paste`k3s agent --server https://n1:6443 --token K10${hex(64)}::server:${hex(32)} loops`;
  paste`java -jar agent.jar -url http://ci -secret ${hex(64)} -name n1 is refused`;
  paste`consul agent -encrypt=${`${base64(43)}=`} cannot join`;
  paste`git clone https://oauth2:${urlSafe(20)}@gitlab.example/shop.git prompts anyway`;
  paste`rsync fails though RSYNC_PASSWORD='${typed()}' is exported`;
  paste`SSHPASS=${typed()} sshpass -e ssh web1 hangs`;
  paste`MYSQL_PWD=${typed()} is ignored by the new client`;
  paste`SMTP_URL=smtps://bot%40shop.example:${typed()}@mail.example:465 is parsed wrongly`;
  paste`APP_KEY=base64:${`${base64(43)}=`} has the wrong length`;
  paste`COOKIE_SALT=${alnum(16)} differs between pods`;
  paste`GRAFANA_LOGIN=admin:${typed()} is not read`;
  paste`auth:\n  user: ana\n  pass: ${typed()}`;
  paste`users:\n  - name: ci\n    user:\n      token: ${alnum(40)}`;
  paste`<Resource name="jdbc/shop" username="app" password="${typed()}" /> is not bound`;
  paste`<server><id>nexus</id><username>ci</username><password>${typed()}</password></server>`;
  paste`rootpw --plaintext ${typed()} is refused by the installer`;
  paste`snmp-server community ${typed()} RO is not applied`;
  paste`wpa_passphrase=${phrase()} is too long for the driver`;
  paste`stats auth admin:${typed()} in haproxy.cfg has no effect`;
  paste`AccountName=shop;AccountKey=${`${base64(86)}==`};EndpointSuffix=core.windows.net`;
  paste`psycopg2.connect("dbname=shop user=app password=${typed()}") hangs`;
  paste`new Sequelize("shop", "app", "${typed()}", { dialect: "mysql" }) cannot connect`;
  paste`pika.PlainCredentials("worker", "${typed()}") is refused`;
  paste`GraphDatabase.driver(uri, auth=("neo4j", "${phrase()}")) fails`;
  paste`bcrypt.compare("${typed()}", user.hash) is always false`;
  paste`jwt.decode(token, "${phrase()}", algorithms=["HS256"]) raises`;
  paste`hmac.new(b"${phrase()}", body, hashlib.sha256) gives another digest`;
  paste`app.use(cookieParser("${phrase()}")) does not sign`;
  paste`if (password !== "${typed()}") in the mock rejects the seed user`;
  paste`expect(config.apiKey).toBe("${alnum(16)}") fails in CI`;
  paste`signInWithEmailAndPassword(auth, "ana@shop.example", "${typed()}") is throttled`;
  paste`driver.find_element(By.ID, "password").send_keys("${typed()}") types too early`;
  paste`keyring.set_password("shop", "ana", "${typed()}") has no backend`;
  paste`var jwtKey = []byte("${phrase()}") differs from the gateway's`;
  paste`Sentry.init({ dsn: "https://${hex(32)}@sentry.example/4" }) drops events`;
  paste`https://shop.example/invite/${urlSafe(24)} opens a blank page`;
  paste`http://localhost:8888/lab?token=${hex(48)} asks for a password`;
  paste`wss://stream.example/ws?apikey=${alnum(20)} closes at once`;
  paste`X-Vault-Token: ${`s.${alnum(24)}`} is for the old cluster`;
  paste`Proxy-Authorization: Basic ${encode(`ana:${typed()}`)} is dropped`;
  paste`Admin credentials:\n  Username: admin\n  Password: ${typed()}`;
  paste`Generated admin password -> ${strong()}`;
  paste`user ana, pwd ${typed()}, still 403`;
  paste`${typed()} is the password in the seed file but login fails`;
  paste`Neither ${typed()} nor ${typed()} works as the root password`;
  paste`The client secret ${alnum(16)} expired yesterday`;
  paste`The webhook secret is ${phrase()} but the signature differs`;
  paste`Le mot de passe est ${typed()} mais la connexion échoue`;
  paste`A senha é ${typed()} e não funciona`;
  paste`パスワードは${typed()}ですが、ログインできません`;
  // The rules miss these, which the test knows as the last nine.
  paste`nmcli dev wifi connect Lab password ${phrase()} is refused`;
  paste`https://hc-ping.com/${uuid()} never gets the ping`;
  paste`codecov -t ${uuid()} cannot find the report`;
  paste`ADMIN_PIN=${digits(8)} is not accepted by the kiosk`;
  paste`"ana" "${typed()}" in pgbouncer's userlist.txt is not reloaded`;
  paste`https://api.darksky.net/forecast/${hex(32)}/59.9,10.7 is gone`;
  paste`https://billowing-fog.quiknode.pro/${hex(40)}/ is rate limited`;
  paste`https://api.vercel.com/v1/integrations/deploy/prj_shop/${alnum(10)} starts nothing`;
  paste`Your recovery code is ${`${base32(4)}-${base32(4)}-${base32(4)}-${base32(4)}`} and the form rejects it`;

  return pastes;
}
